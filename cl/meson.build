# Embedded in the library as source. A kernel reaches cl/NAME as #include <ferry/NAME>.
embedded_names = [
]
