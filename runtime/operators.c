/* The 8 replaceable forms of operator new and the 12 of operator delete ([new.delete]), in C, under their Itanium ABI
 * names. std::align_val_t is passed as a size_t, and std::nothrow_t by address.
 *
 * The standard defines most forms by a call of another, and a program that replaces only some can tell:
 *
 *     nothrow new[] -> new[] -> new <- nothrow new
 *     sized or nothrow delete[] -> delete[] -> delete <- sized or nothrow delete
 *
 * The aligned forms make a second, separate chain. Following a chain would lose the form that the program used, so a
 * call is passed on only if it would arrive at one of the program's own operators. */
#include "heap.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdlib.h>
#include <unwind.h>

/* Declares an operator under its ABI name, and begins the definition behind it, own_NAME. */
#define OPERATOR(result, name, symbol, ...)                                                                            \
    static result own_##name(__VA_ARGS__);                                                                             \
    REPLACEABLE result name(__VA_ARGS__) __asm__(symbol) __attribute__((alias("own_" #name)));                         \
    static result own_##name(__VA_ARGS__)

typedef const struct Nothrow *Nothrow;

/* Bits of Runtime.replaced_operators. Those of the aligned chain are shifted by ALIGNED. */
enum { NEW = 1, NEW_ARRAY = 2, DELETE = 4, DELETE_ARRAY = 8, ALIGNED = 4, OTHER_FORM = 1 << 8 };

static void *allocate(const Call *call);
static void release(void *pointer, const Call *call);

__attribute__((always_inline)) static inline void *new_form(Family family, size_t size, size_t alignment,
                                                            bool is_nothrow, const void *caller) {
    void *block = alignment ? NULL : allocate_quickly(size, family, caller);
    if (LIKELY(block))
        return block;
    return allocate(&(Call){family == FAMILY_NEW ? "new" : "new[]", family, size, alignment, is_nothrow, caller});
}

__attribute__((always_inline)) static inline void delete_form(Family family, void *pointer, size_t size,
                                                              size_t alignment, bool is_nothrow, const void *caller) {
    if (LIKELY(!alignment && am_runtime.is_plain && release_quickly(pointer, family, size, caller)))
        return;
    release(pointer,
            &(Call){family == FAMILY_NEW ? "delete" : "delete[]", family, size, alignment, is_nothrow, caller});
}

OPERATOR(void *, new_operator, "_Znwm", size_t size) {
    return new_form(FAMILY_NEW, size, 0, false, CALLER);
}

OPERATOR(void *, new_nothrow_operator, "_ZnwmRKSt9nothrow_t", size_t size, Nothrow tag) {
    (void)tag;
    return new_form(FAMILY_NEW, size, 0, true, CALLER);
}

OPERATOR(void *, new_aligned_operator, "_ZnwmSt11align_val_t", size_t size, size_t alignment) {
    return new_form(FAMILY_NEW, size, alignment, false, CALLER);
}

OPERATOR(void *, new_aligned_nothrow_operator, "_ZnwmSt11align_val_tRKSt9nothrow_t", size_t size, size_t alignment,
         Nothrow tag) {
    (void)tag;
    return new_form(FAMILY_NEW, size, alignment, true, CALLER);
}

OPERATOR(void *, new_array_operator, "_Znam", size_t size) {
    return new_form(FAMILY_NEW_ARRAY, size, 0, false, CALLER);
}

OPERATOR(void *, new_array_nothrow_operator, "_ZnamRKSt9nothrow_t", size_t size, Nothrow tag) {
    (void)tag;
    return new_form(FAMILY_NEW_ARRAY, size, 0, true, CALLER);
}

OPERATOR(void *, new_array_aligned_operator, "_ZnamSt11align_val_t", size_t size, size_t alignment) {
    return new_form(FAMILY_NEW_ARRAY, size, alignment, false, CALLER);
}

OPERATOR(void *, new_array_aligned_nothrow_operator, "_ZnamSt11align_val_tRKSt9nothrow_t", size_t size,
         size_t alignment, Nothrow tag) {
    (void)tag;
    return new_form(FAMILY_NEW_ARRAY, size, alignment, true, CALLER);
}

OPERATOR(void, delete_operator, "_ZdlPv", void *pointer) {
    delete_form(FAMILY_NEW, pointer, NO_SIZE, 0, false, CALLER);
}

OPERATOR(void, delete_sized_operator, "_ZdlPvm", void *pointer, size_t size) {
    delete_form(FAMILY_NEW, pointer, size, 0, false, CALLER);
}

OPERATOR(void, delete_nothrow_operator, "_ZdlPvRKSt9nothrow_t", void *pointer, Nothrow tag) {
    (void)tag;
    delete_form(FAMILY_NEW, pointer, NO_SIZE, 0, true, CALLER);
}

OPERATOR(void, delete_aligned_operator, "_ZdlPvSt11align_val_t", void *pointer, size_t alignment) {
    delete_form(FAMILY_NEW, pointer, NO_SIZE, alignment, false, CALLER);
}

OPERATOR(void, delete_sized_aligned_operator, "_ZdlPvmSt11align_val_t", void *pointer, size_t size, size_t alignment) {
    delete_form(FAMILY_NEW, pointer, size, alignment, false, CALLER);
}

OPERATOR(void, delete_aligned_nothrow_operator, "_ZdlPvSt11align_val_tRKSt9nothrow_t", void *pointer, size_t alignment,
         Nothrow tag) {
    (void)tag;
    delete_form(FAMILY_NEW, pointer, NO_SIZE, alignment, true, CALLER);
}

OPERATOR(void, delete_array_operator, "_ZdaPv", void *pointer) {
    delete_form(FAMILY_NEW_ARRAY, pointer, NO_SIZE, 0, false, CALLER);
}

OPERATOR(void, delete_array_sized_operator, "_ZdaPvm", void *pointer, size_t size) {
    delete_form(FAMILY_NEW_ARRAY, pointer, size, 0, false, CALLER);
}

OPERATOR(void, delete_array_nothrow_operator, "_ZdaPvRKSt9nothrow_t", void *pointer, Nothrow tag) {
    (void)tag;
    delete_form(FAMILY_NEW_ARRAY, pointer, NO_SIZE, 0, true, CALLER);
}

OPERATOR(void, delete_array_aligned_operator, "_ZdaPvSt11align_val_t", void *pointer, size_t alignment) {
    delete_form(FAMILY_NEW_ARRAY, pointer, NO_SIZE, alignment, false, CALLER);
}

OPERATOR(void, delete_array_sized_aligned_operator, "_ZdaPvmSt11align_val_t", void *pointer, size_t size,
         size_t alignment) {
    delete_form(FAMILY_NEW_ARRAY, pointer, size, alignment, false, CALLER);
}

OPERATOR(void, delete_array_aligned_nothrow_operator, "_ZdaPvSt11align_val_tRKSt9nothrow_t", void *pointer,
         size_t alignment, Nothrow tag) {
    (void)tag;
    delete_form(FAMILY_NEW_ARRAY, pointer, NO_SIZE, alignment, true, CALLER);
}

#define IF_REPLACED(name, bit) (am_is_replaced((const void *)(name), (const void *)own_##name) ? (bit) : 0)

unsigned am_find_replaced_operators(void) {
    const unsigned bits[] = {
        IF_REPLACED(new_operator, NEW),
        IF_REPLACED(new_nothrow_operator, OTHER_FORM),
        IF_REPLACED(new_aligned_operator, NEW << ALIGNED),
        IF_REPLACED(new_aligned_nothrow_operator, OTHER_FORM),
        IF_REPLACED(new_array_operator, NEW_ARRAY),
        IF_REPLACED(new_array_nothrow_operator, OTHER_FORM),
        IF_REPLACED(new_array_aligned_operator, NEW_ARRAY << ALIGNED),
        IF_REPLACED(new_array_aligned_nothrow_operator, OTHER_FORM),
        IF_REPLACED(delete_operator, DELETE),
        IF_REPLACED(delete_sized_operator, OTHER_FORM),
        IF_REPLACED(delete_nothrow_operator, OTHER_FORM),
        IF_REPLACED(delete_aligned_operator, DELETE << ALIGNED),
        IF_REPLACED(delete_sized_aligned_operator, OTHER_FORM),
        IF_REPLACED(delete_aligned_nothrow_operator, OTHER_FORM),
        IF_REPLACED(delete_array_operator, DELETE_ARRAY),
        IF_REPLACED(delete_array_sized_operator, OTHER_FORM),
        IF_REPLACED(delete_array_nothrow_operator, OTHER_FORM),
        IF_REPLACED(delete_array_aligned_operator, DELETE_ARRAY << ALIGNED),
        IF_REPLACED(delete_array_sized_aligned_operator, OTHER_FORM),
        IF_REPLACED(delete_array_aligned_nothrow_operator, OTHER_FORM),
    };
    unsigned replaced = 0;
    for (size_t i = 0; i < sizeof bits / sizeof *bits; i++)
        replaced |= bits[i];
    return replaced;
}

/* ---- The C++ library ---- */

typedef void Function(void);

#ifdef ALLOCMATCH_STATIC
#define FROM_CXX_LIBRARY __attribute__((visibility("default")))
#else
/* The shared runtime is also loaded into programs that have no C++ library. */
#define FROM_CXX_LIBRARY __attribute__((visibility("default"), weak))
#endif

#define GET_NEW_HANDLER "_ZSt15get_new_handlerv"
#define THROW_BAD_ALLOC "_ZSt17__throw_bad_allocv"
#define BEGIN_CATCH "__cxa_begin_catch"
#define END_CATCH "__cxa_end_catch"

FROM_CXX_LIBRARY Function get_new_handler __asm__(GET_NEW_HANDLER);
FROM_CXX_LIBRARY Function throw_bad_alloc __asm__(THROW_BAD_ALLOC);
FROM_CXX_LIBRARY Function begin_catch __asm__(BEGIN_CATCH);
FROM_CXX_LIBRARY Function end_catch __asm__(END_CATCH);

/* A weak reference stays null when a C program loads C++ code later, so look where the caller would. */
static Function *from_cxx_library(Function *linked, const char *symbol, const void *caller) {
#ifdef ALLOCMATCH_STATIC
    (void)symbol, (void)caller;
#else
    Dl_info info;
    void *module = !linked && dladdr(caller, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (module) {
        linked = (Function *)dlsym(module, symbol);
        dlclose(module);
    }
#endif
    return linked;
}

/* ---- new ---- */

static unsigned replaced_in_chain(const Call *call) {
    am_start();
    return am_runtime.replaced_operators >> (call->alignment ? ALIGNED : 0);
}

/* The throwing forms: try, call the new-handler, and try again until there is memory or no handler. */
static void *allocate_or_throw(const Call *call) {
    unsigned replaced = replaced_in_chain(call);
    if (call->family == FAMILY_NEW_ARRAY && call->is_nothrow && replaced & NEW_ARRAY)
        return call->alignment ? new_array_aligned_operator(call->size, call->alignment)
                               : new_array_operator(call->size);
    if ((call->family == FAMILY_NEW_ARRAY || call->is_nothrow) && replaced & NEW)
        return call->alignment ? new_aligned_operator(call->size, call->alignment) : new_operator(call->size);
    for (;;) {
        /* A program with its own malloc expects the default operators to be built on it. */
        void *block = NULL;
        if (!am_runtime.malloc_is_replaced)
            block = am_allocate(call, false);
        else if (call->alignment > BLOCK_ALIGNMENT)
            block = aligned_alloc(call->alignment, call->size ? call->size : 1);
        else
            block = malloc(call->size ? call->size : 1);
        if (block)
            return block;
        Function *getter = from_cxx_library(get_new_handler, GET_NEW_HANDLER, call->caller);
        Function *handler = getter ? ((Function * (*)(void)) getter)() : NULL;
        if (!handler && call->is_nothrow)
            return NULL;
        if (!handler)
            handler = from_cxx_library(throw_bad_alloc, THROW_BAD_ALLOC, call->caller);
        if (!handler)
            abort();
        handler();
    }
}

/* The nothrow forms are `try { return new(size); } catch (...) { return nullptr; }`. C has no catch, but the unwinder
 * asks each frame's personality routine whether it handles the exception, and a frame may name any routine. */
static PER_THREAD struct {
    jmp_buf *landing;
    struct _Unwind_Exception *exception;
} catcher;

__attribute__((used)) static _Unwind_Reason_Code catch_everything(int version, _Unwind_Action actions,
                                                                  _Unwind_Exception_Class language,
                                                                  struct _Unwind_Exception *exception,
                                                                  struct _Unwind_Context *context) {
    (void)version, (void)language, (void)context;
    if (actions & _UA_SEARCH_PHASE)
        return _URC_HANDLER_FOUND;
    if (actions & _UA_FORCE_UNWIND)
        return _URC_CONTINUE_UNWIND; /* the thread is being cancelled */
    catcher.exception = exception;
    longjmp(*catcher.landing, 1); /* the frames above this one have been cleaned up */
}

__attribute__((noinline)) static void *allocate_or_null(const Call *call) {
    __asm__(".cfi_personality 0x1b, catch_everything"); /* 0x1b: a 4-byte address, relative to where it is stored */
    jmp_buf landing, *outer = catcher.landing;
    void *volatile block = NULL;
    catcher.landing = &landing;
    if (setjmp(landing) == 0) {
        block = allocate_or_throw(call);
    } else {
        Function *begin = from_cxx_library(begin_catch, BEGIN_CATCH, call->caller);
        Function *end = from_cxx_library(end_catch, END_CATCH, call->caller);
        if (begin && end) {
            ((void *(*)(void *))begin)(catcher.exception);
            end();
        }
    }
    catcher.landing = outer;
    return block;
}

static void *allocate(const Call *call) {
    return call->is_nothrow ? allocate_or_null(call) : allocate_or_throw(call);
}

/* ---- delete ---- */

static void release(void *pointer, const Call *call) {
    unsigned replaced = replaced_in_chain(call);
    bool is_array = call->family == FAMILY_NEW_ARRAY, is_basic = call->size == NO_SIZE && !call->is_nothrow;
    if (is_array && !is_basic && replaced & DELETE_ARRAY)
        call->alignment ? delete_array_aligned_operator(pointer, call->alignment) : delete_array_operator(pointer);
    else if ((is_array || !is_basic) && replaced & DELETE)
        call->alignment ? delete_aligned_operator(pointer, call->alignment) : delete_operator(pointer);
    else if (am_runtime.malloc_is_replaced)
        free(pointer);
    else
        am_release(pointer, call);
}
