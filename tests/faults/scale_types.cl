/* A typedef and a struct make the build probe the compiler. */
typedef uint word;
typedef struct {
    word factor;
} settings;
