/* Hooks in the program's functions, and the heap's calls to the probes: who provided a block, and who takes it back. */
#include "probes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static PER_THREAD bool is_starving;

void am_report_at(uintptr_t address, Fault *fault) {
    const Note *handed = am_find_note(address, NOTE_HANDED, NULL);
    if (handed)
        fault->handed = handed->origin;
    am_report(fault);
}

static void report_families(uintptr_t address, Site origin, Site release) {
    Fault fault = {.origin = origin, .release = release};
    am_describe(&fault, "family-mismatch", "what '%s' returned is released by '%s'", origin.name, release.name);
    am_report_at(address, &fault);
}

/* ---- The program's own operators ---- */

static bool is_member(const char *operator_name) {
    return strstr(operator_name, "::operator");
}

/* What an operator does when memory runs out shows only if it does. */
bool am_observe_allocation_fails(void) {
    bool fails = is_starving;
    is_starving = false;
    return fails;
}

static void on_operator_entered(const Firing *firing) {
    is_starving = getenv("ALLOCMATCH_STARVE");
    if (!(firing->hook->detail & ALLOCMATCH_INLINE))
        return;
    Fault fault = {.origin = am_site("operator", firing->here)};
    am_describe(&fault, "operator-contract", "an inline definition of the replaceable '%s' runs",
                am_function_name(firing->hook->name));
    am_report(&fault);
}

static void on_operator_returns(const Firing *firing) {
    const char *name = am_function_name(firing->hook->name);
    Site site = am_site(name, firing->here);
    is_starving = false;
    if (firing->result) {
        Note *note = am_make_note(firing->result, NOTE_OPERATOR, name);
        note->time = am_tick();
        note->origin = site;
    } else {
        Fault fault = {.origin = site};
        am_describe(&fault, "operator-contract", "'%s' returns a null pointer", name);
        am_report(&fault);
    }
}

static void report_operators(uintptr_t address, Site origin, const char *provider, Site release) {
    Fault fault = {.origin = origin, .release = release};
    am_describe(&fault, "operator-mismatch", "a block from '%s' goes to '%s', not to the matching operator delete",
                provider, release.name);
    am_report_at(address, &fault);
}

static void on_operator_deletes(const Firing *firing) {
    uintptr_t address = firing->arguments[0];
    const char *name = am_function_name(firing->hook->name);
    Note *provided = am_find_note(address, NOTE_OPERATOR, NULL), *made = am_find_note(address, NOTE_EXPRESSION, NULL);
    Block block;
    if (provided && !provided->has_ended && is_member(provided->name) && !is_member(name))
        report_operators(address, provided->origin, provided->name, am_site(name, firing->caller));
    else if (made && made->flags & ALLOCMATCH_GLOBAL && is_member(name))
        report_operators(address, made->origin, "::operator new", am_site(name, firing->caller));
    else if (!provided && am_block_at((const void *)address, &block) && block.family == FAMILY_MALLOC)
        report_families(address, block.origin, am_site(name, firing->caller));
    if (provided)
        provided->has_ended = true;
    am_drop_note(made);
}

/* ---- Allocation functions of libraries and of the program ---- */

/* A function may return its block through an argument, which shows as a change in what that points to. */
static PER_THREAD struct {
    uintptr_t hidden_argument, hidden_value;
} pointees[REGISTER_ARGUMENTS];

static uintptr_t read_word(uintptr_t address) {
    uintptr_t word = 0;
    return am_read_safely(&word, (const void *)address, sizeof word) == sizeof word ? word : 0;
}

static void on_function_entered(const Firing *firing) {
    for (size_t i = 0; i < REGISTER_ARGUMENTS; i++) {
        pointees[i].hidden_argument = hide(firing->arguments[i]);
        pointees[i].hidden_value = hide(read_word(firing->arguments[i]));
    }
}

static void note_result(uintptr_t address, const Firing *firing) {
    if (address)
        am_make_note(address, NOTE_FUNCTION, firing->hook->name)->origin = am_site(firing->hook->name, firing->caller);
}

static void on_function_returns(const Firing *firing) {
    note_result(firing->result, firing);
    for (size_t i = 0; i < REGISTER_ARGUMENTS; i++) {
        uintptr_t value = read_word(hide(pointees[i].hidden_argument));
        Block block;
        if (value != hide(pointees[i].hidden_value) && am_block_around((const void *)value, &block))
            note_result(value, firing);
        pointees[i].hidden_argument = hide(0);
    }
}

/* Only a function that a finding names as the wrong one, or as called twice, has this hook. Which argument is the block
 * is not known, so the first that is one counts. */
static void on_function_releases(const Firing *firing) {
    for (size_t i = 0; i < LEADING_ARGUMENTS; i++) {
        uintptr_t address = firing->arguments[i];
        Note *returned = am_find_note(address, NOTE_FUNCTION, NULL);
        Block block;
        if (!returned && !am_block_at((const void *)address, &block))
            continue;
        Site site = am_site(firing->hook->name, firing->caller);
        if (!(firing->hook->detail & ALLOCMATCH_KEEP_SITE)) {
            report_families(address, returned ? returned->origin : block.origin, site);
        } else if (returned && returned->has_ended) {
            Fault fault = {.origin = returned->origin, .release = site, .earlier = returned->end};
            am_describe(&fault, "double-free", "'%s' is given a block that was already released", site.name);
            am_report_at(address, &fault);
        } else if (returned) {
            returned->has_ended = true;
            returned->end = site;
        }
        if (returned)
            return;
    }
}

static void on_handing_over(const Firing *firing) {
    Site site = am_site("hand-over", firing->here);
    for (size_t i = 0; i < LEADING_ARGUMENTS; i++)
        am_make_note(firing->arguments[i], NOTE_HANDED, NULL)->origin = site;
}

/* ---- The heap ---- */

static void check_provider(uintptr_t address, const Call *call) {
    const Note *provided = am_find_note(address, NOTE_OPERATOR, NULL);
    const Note *returned = am_find_note(address, NOTE_FUNCTION, NULL);
    if (provided && provided->has_ended)
        provided = NULL;
    if (provided && call->family != FAMILY_MALLOC)
        report_operators(address, provided->origin, provided->name, am_site(call->name, call->caller));
    else if (provided)
        report_families(address, provided->origin, am_site(call->name, call->caller));
    if (returned)
        report_families(address, returned->origin, am_site(call->name, call->caller));
}

void am_observe_release(const Block *block, const Call *call) {
    if (!am_lock())
        return;
    uintptr_t start = (uintptr_t)block->start;
    check_provider(start, call);
    for (Note *note = NULL; (note = am_next_note(start, start + (block->size ? block->size : 1), NULL));) {
        am_on_storage_released(note, call);
        am_drop_note(note);
    }
    am_unlock();
}

/* Adds the cause to the heap's symptom, as a fault of its own. */
void am_observe_fault(Fault *fault) {
    if (!am_lock())
        return;
    const Note *handed = am_find_note(fault->address, NOTE_HANDED, NULL), *placed = am_find_placed(fault->address);
    if (handed)
        fault->handed = handed->origin;
    check_provider(fault->address, fault->call);
    if (placed && fault->call->family != FAMILY_MALLOC) {
        Fault cause = {.origin = placed->origin, .release = fault->release, .earlier = fault->origin};
        am_describe(&cause, "placement-delete", "a placed '%s' is deleted: %s", placed->name, fault->message);
        am_report_at(fault->address, &cause);
    }
    am_unlock();
}

/* ---- Dispatch ---- */

static void fire(const Firing *firing) {
    static void (*const handlers[])(const Firing *) = {
        [ALLOCMATCH_CONSTRUCTING] = am_on_constructing,      [ALLOCMATCH_CONSTRUCTED] = am_on_constructed,
        [ALLOCMATCH_DESTROYING] = am_on_destroying,          [ALLOCMATCH_OPERATOR_ENTERED] = on_operator_entered,
        [ALLOCMATCH_OPERATOR_RETURNS] = on_operator_returns, [ALLOCMATCH_OPERATOR_DELETES] = on_operator_deletes,
        [ALLOCMATCH_FUNCTION_RETURNS] = on_function_returns, [ALLOCMATCH_FUNCTION_RELEASES] = on_function_releases,
        [ALLOCMATCH_FUNCTION_ENTERED] = on_function_entered, [ALLOCMATCH_HANDING_OVER] = on_handing_over,
    };
    int saved_errno = errno;
    if (firing->hook->kind == ALLOCMATCH_REACHED) {
        am_report_reached(firing->here);
    } else if (am_lock()) {
        handlers[firing->hook->kind](firing);
        am_unlock();
    }
    errno = saved_errno;
}

/* What allocmatch_hook pushes, and what lies above it. */
typedef struct {
    uintptr_t r11, r10, r9, r8, rcx, rdx, rsi, rdi, rax, flags, rbp;
    const char *here;
    const void *top_of_stack; /* at a function's entry or return, its return address */
} Registers;

__attribute__((used)) static void on_hook(const Registers *registers) {
    enum { NOP_OPCODE_SIZE = 3, NOP_SIZE = 7 };
    int32_t displacement = 0;
    memcpy(&displacement, registers->here + NOP_OPCODE_SIZE, sizeof displacement);
    const Hook *hook = (const Hook *)(registers->here + NOP_SIZE + displacement);
    fire(&(Firing){hook,
                   {registers->rdi, registers->rsi, registers->rdx, registers->rcx, registers->r8, registers->r9},
                   registers->rax,
                   (uintptr_t)&registers->top_of_stack,
                   registers->here,
                   hook->detail & ALLOCMATCH_IN_CALLEE ? registers->top_of_stack : registers->here});
}

#ifdef __x86_64__
/* A hook may stand between any two instructions, so it preserves every register. 0xe7 selects the x87, SSE, AVX and
 * AVX-512 state, and xrstor wants the header at 512 to have started as zeroes. */
__asm__(".pushsection .text\n"
        ".globl allocmatch_hook\n"
        ".type allocmatch_hook, @function\n"
        "allocmatch_hook:\n"
        ".cfi_startproc\n"
        "  pushq %rbp\n"
        "  .cfi_def_cfa_offset 16\n"
        "  .cfi_offset %rbp, -16\n"
        "  movq %rsp, %rbp\n"
        "  .cfi_def_cfa_register %rbp\n"
        "  pushfq\n"
        "  .irp register, rax, rdi, rsi, rdx, rcx, r8, r9, r10, r11\n"
        "  pushq %\\register\n"
        "  .endr\n"
        "  movq %rsp, %rdi\n"
        "  subq $3072, %rsp\n"
        "  andq $-64, %rsp\n"
        "  .irp offset, 512, 520, 528, 536, 544, 552, 560, 568\n"
        "  movq $0, \\offset(%rsp)\n"
        "  .endr\n"
        "  movl $0xe7, %eax\n"
        "  xorl %edx, %edx\n"
        "  xsave (%rsp)\n"
        "  call on_hook\n"
        "  movl $0xe7, %eax\n"
        "  xorl %edx, %edx\n"
        "  xrstor (%rsp)\n"
        "  leaq -80(%rbp), %rsp\n"
        "  .irp register, r11, r10, r9, r8, rcx, rdx, rsi, rdi, rax\n"
        "  popq %\\register\n"
        "  .endr\n"
        "  popfq\n"
        "  popq %rbp\n"
        "  .cfi_def_cfa %rsp, 8\n"
        "  ret\n"
        ".cfi_endproc\n"
        ".size allocmatch_hook, . - allocmatch_hook\n"
        ".popsection\n");
#endif
