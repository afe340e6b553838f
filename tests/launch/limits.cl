#define ENDS(name, count)                             \
    typedef struct {                                  \
        int words[count];                             \
    } name##_value;                                   \
    kernel void name(global int *out, name##_value v) \
    {                                                 \
        *out = v.words[0] + v.words[count - 1];       \
    }

ENDS(ends_of_252, 252)
ENDS(ends_of_253, 253)
ENDS(ends_of_1024, 1024)
ENDS(ends_of_1025, 1025)

#define FOUR(type, x) type x##0, type x##1, type x##2, type x##3
#define SIXTEEN(type, x) FOUR(type, x##0), FOUR(type, x##1), FOUR(type, x##2), FOUR(type, x##3)

kernel void eight_tables(global int *out, FOUR(constant int *, a), FOUR(constant int *, b))
{
    *out = *a0 + *b3;
}

kernel void nine_tables(global int *out, FOUR(constant int *, a), FOUR(constant int *, b), constant int *c)
{
    *out = *a0 + *c;
}

kernel void sixty_five(SIXTEEN(int, a), SIXTEEN(int, b), SIXTEEN(int, c), SIXTEEN(int, d), int e)
{
}
