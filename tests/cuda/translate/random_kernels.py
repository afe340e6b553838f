"""Usage: random_kernels.py OUTPUT.cu FIRST_SEED COUNT

Writes a CUDA program of seeded random kernels, which runs each on the device and on the host and compares the results.
Given a seed, the program runs that kernel alone. No kernel has a race or undefined behaviour.
random_kernels.h has what they are made of.
"""

import random
import sys
from pathlib import Path

# How many threads are known to take a branch together, from the most to the fewest.
BLOCK, WARP, TILE, THREAD = range(4)
SHARED_BY = ["seed", "(seed + t / 32)", "(seed + t / 8)", "(seed + t)"]

INTEGERS = ["int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t"]
EDGES = ["0", "1", "2", "7", "31", "127", "128", "255", "32767", "65535", "0x7fffffff", "0x80000000u", "~0ul", "1ul << 63"]
MEMBERS = ["bits.low", "bits.middle", "bits.high", "packed.word", "packed.wide", "packed.narrow", "pair.first"]


class Kernel:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.variables = {f"v{i}": self.pick(INTEGERS) for i in range(6)}
        self.names = 0
        self.counters = []  # of the loops round the current statement, each with its level
        # Some kernels keep their threads together, and some never synchronise: each takes another path.
        self.finest_meeting = self.pick([-1, BLOCK, BLOCK, WARP, TILE, TILE])
        self.returns_early = self.finest_meeting != BLOCK or self.random.random() < 0.3
        self.mixes_pointers = self.random.random() < 0.6

    def variable(self):
        return self.pick(list(self.variables))

    def pointer(self):
        return self.pick(["own", "shared", "global"] + (["p", "q", "table[t % 2]"] if self.mixes_pointers else []))

    def number(self, depth=2):
        """An expression of some integer type."""
        if depth == 0:
            leaves = [self.variable(), self.variable(), "t", f"({self.pick(EDGES)})", f"record.{self.pick(MEMBERS)}"]
            return self.pick(leaves + [name for name, _ in self.counters])
        a, b = self.number(depth - 1), self.number(self.random.randrange(depth))
        unsigned = self.pick(["uint32_t", "uint64_t"])
        real = self.pick(["float", "double"])
        return self.pick(
            [
                f"(({unsigned}){a} {self.pick('+-*&|^')} ({unsigned}){b})",
                f"((int16_t){a} {self.pick('+-*')} (int8_t){b})",
                f"(({self.pick(INTEGERS)}){a} {self.pick('/%')} ((int8_t){b} % 50 * 2 + 201))",
                f"(({unsigned}){a} << ({b} & 31))",
                f"(({self.pick(INTEGERS)}){a} >> ({b} & 31))",
                f"(({self.pick(INTEGERS)}){a})",
                f"({a} {self.pick(['<', '<=', '==', '!=', '>'])} {b})",
                f"({self.condition(THREAD)} ? {a} : {b})",
                f"(int64_t)(({real})(int8_t){a} * ({real})(uint8_t){b} {self.pick('+-')} ({real})0.25)",
                f"(({real})(int16_t){a} {self.pick(['<', '>=', '!='])} ({real})(int16_t){b})",
                f"__builtin_{self.pick(['popcountl', 'clzl', 'ctzl', 'bswap64', 'bitreverse64'])}((uint64_t){a} | 16)",
                f"__builtin_rotate{self.pick(['left', 'right'])}{self.pick([8, 16, 32, 64])}({a}, {b})",
                f"read<{self.pick(INTEGERS)}>({self.pointer()}, {a})",
                f"{self.pointer()}[(uint32_t){a} % WORDS]",
                f"weights[(uint32_t){a} % 8]",
                f"checked<{self.pick(INTEGERS)}, '{self.pick('+-*')}'>({a}, {b})",
                f"exponent_and_fraction(({real})(int16_t){a})",
            ]
        )

    def shared_number(self, level):
        """A number that is the same in all the threads that `level` keeps together."""
        terms = [SHARED_BY[level]] + [name for name, own in self.counters if own <= level]
        if level == THREAD:
            terms.append(f"(uint32_t){self.variable()}")
        return f"mix({' + '.join(terms)} + {self.random.randrange(1000)}u)"

    def condition(self, level):
        return f"{self.shared_number(level)} % {self.pick([2, 3, 4])} {self.pick(['==', '!='])} 0"

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def finer(self, level):
        """The level of a new branch. With only barriers, a branch that holds one must be the whole block's."""
        return self.pick([level, level, self.random.randint(level, THREAD)])

    def plain_statement(self):
        target, value, place = self.variable(), self.number(), self.pointer()
        choices = [
            f"{target} = {value};",
            f"{target} ^= {value};",
            f"sum = sum * 31 + {value};",
            f"record.{self.pick(MEMBERS)} = {value};",
            f"{place}[(uint32_t){self.number(1)} % WORDS] = {value};",
            f"write<{self.pick(INTEGERS)}>({place}, {self.number(1)}, {value});",
            f"record.pair = swapped(record.pair, {value});",
            f"__builtin_memmove((char *){place} + t % 5, (char *){self.pointer()} + 2, (uint8_t){target} % 24);",
            f"__builtin_memset((char *){place} + 4, {target}, {self.pick(['8', '13', 't % 9'])});",
            f"{{ const quad moved = ((quad *){self.pointer()})[t % 2]; ((quad *){place})[0] = moved; }}",
            f"exchange_values({target}, {self.variable()});",
        ]
        if self.mixes_pointers:
            either = f"{self.condition(THREAD)} ? {place} : {self.pointer()}"
            choices += [f"{self.pick(['p', 'q', 'table[t / 2 % 2]'])} = {either};", f"sum += {place} == q;"]
        return self.pick(choices)

    def meeting(self, level):
        value = f"(uint32_t){self.number(1)}"
        lanes = 32 if level <= WARP and self.random.random() < 0.6 else 8
        choices = []
        if level == BLOCK:
            choices += [f"block.pass({value}, {self.random.randrange(1, 50)})", f"block.count({value} & 1)"]
        choices += [
            f"block.template shuffle<{lanes}>({value}, {self.number(0)})",
            f"block.template shuffle_down<{lanes}>({value}, {self.pick([1, 2, 4])})",
            f"block.template ballot<{lanes}>({value} & 1)",
            f"block.template add<{lanes}>({value})",
            f"block.template pass_in_warp<{lanes}>({value})",
        ]
        return f"{{ const uint32_t got = {self.pick(choices)}; {self.variable()} ^= got; sum = sum * 31 + got; }}"

    def loop(self, level, depth):
        level = self.finer(level)
        counter = self.name("i")
        limit = self.pick(["3", f"{self.shared_number(level)} % 4"])
        self.counters.append((counter, level))
        body = self.statements(level, depth - 1)
        self.counters.pop()
        pragma = self.pick(["", "", "#pragma unroll 2\n"])
        return f"\n{pragma}for (uint32_t {counter} = 0, end = {limit}; {counter} < end; {counter}++) {{\n{body}}}"

    def branch(self, level, depth):
        level = self.finer(level)
        first, second = self.statements(level, depth - 1), self.statements(level, depth - 1)
        label = self.name("skip")
        return self.pick(
            [
                f"if ({self.condition(level)}) {{\n{first}}}",
                f"if ({self.condition(level)}) {{\n{first}}} else {{\n{second}}}",
                f"switch ({self.shared_number(level)} % 4) {{\ncase 0: {{\n{first}}}\ncase 2: {{\n{second}}}\n}}",
                f"if ({self.condition(level)}) goto {label};\n{{\n{first}}}\n{label}:;",
            ]
        )

    def statement(self, level, depth):
        chance = self.random.random()
        if chance < 0.3 and depth > 0:
            return self.pick([self.loop, self.branch])(level, depth)
        if chance < 0.55 and level <= self.finest_meeting:
            return self.meeting(level)
        if 0.55 <= chance < 0.62 and self.counters and self.counters[-1][1] == level:
            return f"if ({self.condition(level)}) {self.pick(['break', 'continue'])};"
        if 0.62 <= chance < 0.65 and self.returns_early:
            return f"if ({self.shared_number(self.random.randint(level, THREAD))} % 8 == 0) return sum;"
        return self.plain_statement()

    def statements(self, level, depth):
        count = self.random.randint(1, 3) + (6 if depth == 3 else 0)
        return "".join(f"{self.statement(level, depth)}\n" for _ in range(count))

    def source(self, name):
        declared = "".join(f"{kind} {variable} = mix(t + {i});\n" for i, (variable, kind) in enumerate(self.variables.items()))
        pointers = "uint32_t *p = own, *q = global, *table[2] = {shared, own};\n" if self.mixes_pointers else ""
        folded = "".join(f"sum = sum * 31 + {value};\n" for value in [*self.variables, *(f"record.{m}" for m in MEMBERS)])
        return (
            f"struct {name} {{\n"
            f"static constexpr bool meets = {str(self.finest_meeting >= BLOCK).lower()};\n"
            "template <class Block> static __host__ __device__ uint64_t\n"
            "run(Block block, uint32_t t, uint32_t seed, uint32_t *own, uint32_t *shared, uint32_t *global) {\n"
            f"uint64_t sum = 0;\nmixed record = {{}};\n{declared}{pointers}{self.statements(BLOCK, 3)}{folded}"
            "return sum;\n}\n};\n\n"
        )


def main(output, first, count):
    seeds = range(int(first), int(first) + int(count))
    kernels = "".join(Kernel(seed).source(f"seed_{seed}") for seed in seeds)
    checks = "".join(f"    if (argc < 2 || atoi(argv[1]) == {seed})\n        wrong += differs<seed_{seed}>({seed});\n" for seed in seeds)
    start = f"int main(int argc, char **argv)\n{{\n    int wrong = 0;\n{checks}    return wrong != 0;\n}}\n"
    Path(output).write_text(f'#include "translate/random_kernels.h"\n\n{kernels}{start}', encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
