kernel void set(global int *values, long index, int value)
{
    values[index] = value;
}

kernel void get(global int *result, global const int *values)
{
    *result = *values;
}
