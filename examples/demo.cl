/* The Black-Scholes price of a European call, one option for each thread. */
typedef struct option {
    float spot;
    float strike;
    float years;
} option;

float normal_below(float x)
{
    return 0.5f * erfc(-x * M_SQRT1_2_F);
}

kernel void price(global float *prices, global const option *options, uint n, float rate, float volatility)
{
    const size_t i = get_global_id(0);
    if (i >= n)
        return;
    const option call = options[i];
    const float spread = volatility * sqrt(call.years);
    const float d = (log(call.spot / call.strike) + rate * call.years) / spread + spread / 2;
    prices[i] = call.spot * normal_below(d) - call.strike * exp(-rate * call.years) * normal_below(d - spread);
}
