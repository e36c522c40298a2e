/* Unicorn's hooks. They run on the PC, and are C because a hook in Python is ten times slower. */
#include <stdint.h>

typedef struct {
    uint8_t length; /* in halfwords */
    uint8_t in_sequence, after_jump; /* its cycles, by how it was reached */
    uint8_t refill; /* more cycles, if it jumps */
} instruction;

typedef int (*register_call)(void *engine, int number, void *value);

typedef struct {
    const instruction *code; /* one for each halfword */
    uint64_t *spent; /* cycles, likewise */
    uint64_t start, halfwords;
    register_call read_register, write_register; /* Unicorn's own */
    int status_register;
    uint64_t instructions, cycles;
    uint64_t last; /* the halfword of the latest block's last instruction */
    int counting;
} counter;

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

static void spend(counter *state, unsigned cycles)
{
    state->spent[state->last] += cycles;
    state->cycles += cycles;
}

EXPORTED void count_block(void *engine, uint64_t address, uint32_t size, counter *state)
{
    uint64_t at = (address - state->start) / 2;
    const uint64_t end = at + size / 2;
    const instruction *const code = state->code;
    int jumped = at != state->last + code[state->last].length;
    (void)engine;
    if (!state->counting || end > state->halfwords) {
        return;
    }
    spend(state, jumped && state->instructions ? code[state->last].refill : 0);
    for (; at < end; at += code[at].length, jumped = 0) {
        state->last = at;
        state->instructions++;
        spend(state, jumped ? code[at].after_jump : code[at].in_sequence);
    }
}

/* An unaligned access is split into aligned ones, of a cycle each. A profile shows them at the end of their block. */
EXPORTED void count_access(void *engine, int type, uint64_t address, int size, int64_t value, counter *state)
{
    /* Before this hook, Unicorn notes the state of any IT block and never clears it, so later code would be skipped. */
    const uint32_t it_state = 0x0600FC00;
    uint32_t status = 0;
    state->read_register(engine, state->status_register, &status);
    if (status & it_state) {
        status &= ~it_state;
        state->write_register(engine, state->status_register, &status);
    }
    (void)type, (void)value;
    if (state->counting && address & 3 & (unsigned)(size - 1)) {
        spend(state, size > 2 && address & 1 ? 2 : 1);
    }
}
