/* Barriers and warps of 32 lanes on any device, emulated in local memory.
 *
 * Where all of a block's threads reach each operation together, they store their values between two barriers.
 *
 * Otherwise the kernel is a state machine: its body lies inside a switch, inside a loop. A thread runs until it must
 * wait, records why and where to resume, and jumps to the end of the loop. There the whole block synchronises,
 * including threads that have ended, and the first lane of each warp decides which lanes resume. So the kernel has one
 * pair of barriers, which every thread reaches. */

#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#ifndef FERRY_WARP_PTX

/* Why a thread waits. */
enum {
    FOR_NOTHING, /* it has ended */
    FOR_BLOCK,
    FOR_MASK,          /* the lanes that a mask names */
    FOR_EARLIER_LANES, /* the lanes that are at an earlier place */
    FOR_YIELD          /* it spins, and lets the others run */
};

/* The scratch memory: two sums, then four arrays with a word for each lane. Sums and values alternate between rounds,
 * so that one round's can be read while the next one's are written. */
enum {
    VALUES = 0,
    WAITS = 2,
    MASKS = 3
};

typedef struct {
    volatile local uint *scratch;
    uint index; /* in the block */
    uint threads;
    uint side;   /* 0 or 1, by the round */
    uint group;  /* the lanes that took part in the last operation */
    uint place;  /* where it resumes */
    uint reason; /* these three say what it waits for, and with what */
    uint mask;
    uint value;
    bool runs;
} cuda_thread;

#define AND_SCRATCH , local uint *scratch
#define THIS_THREAD                                                                                                \
    {                                                                                                              \
        scratch,                                                                                                   \
            (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)), \
            (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)), 0, 0, 0, 0, 0, 0, true              \
    }

/* This warp's part of an array. */
INLINE volatile local uint *cuda_row(const cuda_thread *self, uint array)
{
    return self->scratch + 4 + array * ((self->threads + 31) & ~31u) + (self->index & ~31u);
}

INLINE uint cuda_lane_count(const cuda_thread *self)
{
    return min(self->threads - (self->index & ~31u), 32u);
}

#define LANE (self->index & 31)
#define EACH_LANE(lane, lanes) \
    PRAGMA(nounroll) for (uint left = (lanes), lane; lane = 31 - clz(left), left != 0; left ^= 1u << lane)
#define ALL_LANES(self) (UINT_MAX >> (32 - cuda_lane_count(self)))

#define LOCKSTEP() BARRIER()
#define KEEP_ORDER
#define CONVERGE() self.group = ALL_LANES(&self)
#define EXCHANGE(lanes, word)                          \
    BARRIER();                                         \
    cuda_row(&self, VALUES)[self.index & 31] = (word); \
    self.group = ALL_LANES(&self) & (lanes);           \
    BARRIER()
#define BARRIER_COUNT(count, holds) \
    BARRIER();                      \
    if (self.index == 0)            \
        self.scratch[0] = 0;        \
    BARRIER();                      \
    if (holds)                      \
        atomic_inc(self.scratch);   \
    BARRIER();                      \
    count = self.scratch[0]

/* Intel's CPU runtime makes an endless loop of some such kernels when it vectorises them. */
#ifdef cl_intel_vec_len_hint
#define STATE_MACHINE_KERNEL __attribute__((intel_vec_len_hint(1)))
#else
#define STATE_MACHINE_KERNEL
#endif

#define BEGIN_STATE_MACHINE       \
    do {                          \
        if (self.runs) {          \
        resume:                   \
            switch (self.place) { \
            default:;
#define END_STATE_MACHINE        \
    }                            \
    }                            \
    schedule:;                   \
    }                            \
    while (cuda_schedule(&self)) \
        ;
#define WAIT(number, why, lanes, word) \
    self.place = number;               \
    self.reason = why;                 \
    self.mask = (lanes);               \
    self.value = (word);               \
    goto schedule;                     \
    case number:
#define RESUME(number)   \
    self.place = number; \
    goto resume;         \
    case number:
#define EXIT_STATE_MACHINE     \
    self.reason = FOR_NOTHING; \
    goto schedule
#define BARRIER_SUSPEND(number) WAIT(number, FOR_BLOCK, 0, 0)
#define BARRIER_COUNT_SUSPEND(number, count, holds) WAIT(number, FOR_BLOCK, (holds) != 0, 0) count = self.group
#define EXCHANGE_SUSPEND(number, lanes, word) WAIT(number, FOR_MASK, lanes, word)
#define LOCKSTEP_SUSPEND(number) WAIT(number, FOR_EARLIER_LANES, 0, 0)
#define CONVERGE_SUSPEND(number) WAIT(number, FOR_EARLIER_LANES, 0, 0)
#define YIELD_SUSPEND(number) WAIT(number, FOR_YIELD, 0, 0)

/* What a warp adds to the round's sum, besides the number of its lanes that bring a barrier a true condition. */
enum {
    AT_BARRIER = 1 << 13,
    BUSY = 1 << 22
};

/* Releases each set of lanes whose mask names just those that wait with it, and any that have ended. */
INLINE uint cuda_release_complete(volatile local uint *masks, uint waiting, uint alive)
{
    uint released = 0;
    while (waiting != 0) {
        const uint mask = masks[31 - clz(waiting)];
        uint group = 0;
        EACH_LANE (lane, waiting)
            group |= (uint)(masks[lane] == mask) << lane;
        waiting &= ~group;
        if ((mask & alive) != group)
            continue;
        released |= group;
        EACH_LANE (lane, group)
            masks[lane] = group;
    }
    return released;
}

/* Releases those of the lanes that are at the earliest place. */
INLINE uint cuda_release_earliest(volatile local uint *masks, volatile local uint *waits, uint lanes)
{
    uint earliest = UINT_MAX;
    uint group = 0;
    EACH_LANE (lane, lanes) {
        const uint wait = waits[lane];
        group = (wait < earliest ? 0 : group) | (uint)(wait <= earliest) << lane;
        earliest = min(earliest, wait);
    }
    EACH_LANE (lane, group)
        masks[lane] = group;
    return group;
}

/* Leaves in each lane's mask the group that it goes on with, or 0. */
INLINE uint cuda_release(const cuda_thread *self)
{
    volatile local uint *waits = cuda_row(self, WAITS);
    volatile local uint *masks = cuda_row(self, MASKS);
    uint at_barrier = 0, masked = 0, behind = 0, spinning = 0, count = 0;
    EACH_LANE (lane, ALL_LANES(self)) {
        const uint reason = waits[lane] & 7;
        at_barrier |= (uint)(reason == FOR_BLOCK) << lane;
        masked |= (uint)(reason == FOR_MASK) << lane;
        behind |= (uint)(reason == FOR_EARLIER_LANES) << lane;
        spinning |= (uint)(reason == FOR_YIELD) << lane;
        count += reason == FOR_BLOCK ? masks[lane] : 0;
    }
    const uint busy = masked | behind | spinning;
    uint released = cuda_release_complete(masks, masked, busy | at_barrier);
    /* If nothing else can move, a mask names lanes that will never come. Hardware goes on without them too. */
    if (released == 0)
        released = cuda_release_earliest(masks, waits, behind != 0 || spinning != 0 ? behind : masked);
    EACH_LANE (lane, busy & ~released)
        masks[lane] = spinning >> lane & 1;
    return count + (at_barrier != 0 ? AT_BARRIER : 0) + (busy != 0 ? BUSY : 0);
}

/* Synchronises the block, and decides whether this thread resumes. Returns false once every thread has ended. */
INLINE bool cuda_schedule(cuda_thread *self)
{
    self->side ^= 1;
    cuda_row(self, VALUES + self->side)[LANE] = self->value;
    cuda_row(self, WAITS)[LANE] = self->place << 3 | self->reason;
    cuda_row(self, MASKS)[LANE] = self->mask;
    if (self->index == 0)
        self->scratch[self->side] = 0;
    BARRIER();
    if (LANE == 0)
        atomic_add(&self->scratch[self->side], cuda_release(self));
    BARRIER();
    const uint sum = self->scratch[self->side];
    self->group = self->reason == FOR_BLOCK ? sum % AT_BARRIER : cuda_row(self, MASKS)[LANE];
    self->runs = self->reason == FOR_BLOCK ? sum < BUSY : self->reason != FOR_NOTHING && self->group != 0;
    return sum >= AT_BARRIER;
}

#define VALUE_OF(lane) cuda_row(self, VALUES + self->side)[lane]

/* `bounds` is as for PTX's shfl: the bits of a lane's number that name its segment, above the last lane in one. */
#define DEFINE_SHUFFLE(name, source, is_inside)                                               \
    INLINE uint name(const cuda_thread *self, uint mask, uint word, uint by, uint bounds)     \
    {                                                                                         \
        const int lane = (int)LANE, step = (int)(by & 31), segment = (int)(bounds >> 8 & 31); \
        const int limit = (lane & segment) | ((int)bounds & 31 & ~segment);                   \
        const int from = source;                                                              \
        if (!(is_inside))                                                                     \
            return word;                                                                      \
        return self->group >> from & 1 ? VALUE_OF(from) : 0;                                  \
    }
DEFINE_SHUFFLE(cuda_shuffle_index, (lane & segment) | (step & ~segment), from <= limit)
DEFINE_SHUFFLE(cuda_shuffle_up, lane - step, from >= limit)
DEFINE_SHUFFLE(cuda_shuffle_down, lane + step, from <= limit)
DEFINE_SHUFFLE(cuda_shuffle_xor, lane ^ step, from <= limit)

#define DEFINE_GATHER(name, first, next)                            \
    INLINE uint name(const cuda_thread *self, uint mask, uint word) \
    {                                                               \
        uint all = first;                                           \
        EACH_LANE (lane, self->group & mask) {                      \
            const uint other = VALUE_OF(lane);                      \
            all = next;                                             \
        }                                                           \
        return all;                                                 \
    }
DEFINE_GATHER(cuda_ballot, 0, all | (uint)(other != 0) << lane)
DEFINE_GATHER(cuda_match, 0, all | (uint)(other == word) << lane)
DEFINE_GATHER(cuda_reduce_add, 0, all + other)
DEFINE_GATHER(cuda_reduce_min, UINT_MAX, min(all, other))
DEFINE_GATHER(cuda_reduce_or, 0, all | other)
DEFINE_GATHER(cuda_reduce_xor, 0, all ^ other)

#define cuda_sync_warp(self, mask, word) (void)0
#define cuda_active_mask(self) (self)->group

#endif
