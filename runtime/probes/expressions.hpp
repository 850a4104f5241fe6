// The wrappers that `allocmatch reproduce` puts around new and delete expressions. Each passes its operand through
// unchanged and tells the runtime its address and static type. Included ahead of the user's code, in any C++ since 98.
#pragma once
#pragma GCC system_header

#include "protocol.h"

#include <typeinfo>

#if __cplusplus >= 202002L
#define ALLOCMATCH_WRAPPER constexpr
#define ALLOCMATCH_AT_RUN_TIME if (!__builtin_is_constant_evaluated())
#else
#define ALLOCMATCH_WRAPPER inline
#define ALLOCMATCH_AT_RUN_TIME
#endif

namespace allocmatch_probe {

// The type without qualifiers and array bounds.
template <class T> struct Element {
    typedef T Type;
};
template <class T> struct Element<const T> : Element<T> {};
template <class T> struct Element<volatile T> : Element<T> {};
template <class T> struct Element<const volatile T> : Element<T> {};
template <class T, unsigned long N> struct Element<T[N]> : Element<T> {};
template <class T, unsigned long N> struct Element<const T[N]> : Element<T> {};

template <class T> allocmatch_expression describe(T *pointer, int flags, const void *caller) {
    typedef typename Element<T>::Type Type;
    flags |= __has_trivial_destructor(Type) ? 0 : ALLOCMATCH_DESTRUCTOR;
    flags |= __has_virtual_destructor(Type) ? ALLOCMATCH_VIRTUAL : 0;
    allocmatch_expression expression = {caller, pointer, typeid(Type *).name(), sizeof(T), __alignof__(T), flags};
    return expression;
}

// new T[n] becomes (begin(site), made(site, flags, new T[counted(site, n)])).
ALLOCMATCH_WRAPPER void begin(int site) {
    ALLOCMATCH_AT_RUN_TIME allocmatch_new_begins(site);
}

// Stands in for `begin` where it matters that the constructor throws.
struct Attempt {
    explicit Attempt(int number) : site(number) {
        allocmatch_new_begins(site);
    }
    ~Attempt() {
        allocmatch_new_ends(site, __builtin_return_address(0));
    }
    int site;
};

ALLOCMATCH_WRAPPER unsigned long counted(int site, unsigned long count) {
    ALLOCMATCH_AT_RUN_TIME allocmatch_new_counts(site, count);
    return count;
}

template <class T> ALLOCMATCH_WRAPPER T *made(int site, int flags, T *pointer) {
    ALLOCMATCH_AT_RUN_TIME {
        allocmatch_expression expression = describe(pointer, flags, __builtin_return_address(0));
        allocmatch_new_yields(site, &expression);
    }
    return pointer;
}

// delete p becomes delete deleting<Site>(flags, p, 0). A type may be incomplete at one site and complete at the next,
// so each site has instantiations of its own.
template <int Site, class T> ALLOCMATCH_WRAPPER T *deleting(int flags, T *pointer, char (*)[sizeof(T)]) {
    ALLOCMATCH_AT_RUN_TIME {
        allocmatch_expression expression = describe(pointer, flags, __builtin_return_address(0));
        allocmatch_delete_begins(&expression);
    }
    return pointer;
}

template <int Site, class T> T *deleting(int flags, T *pointer, ...) {
    const char *type = typeid(typename Element<T>::Type *).name();
    allocmatch_expression expression = {__builtin_return_address(0),  pointer, type, 0, 0,
                                        flags | ALLOCMATCH_INCOMPLETE};
    allocmatch_delete_begins(&expression);
    return pointer;
}

// An operand of class type, which the delete expression converts.
template <int Site, class T> T &deleting(int, const T &operand, ...) {
    return const_cast<T &>(operand);
}

// Wraps the uses of a variable that is flagged as too small for what is placed in it.
template <class T> ALLOCMATCH_WRAPPER T &storage(T &variable) {
    ALLOCMATCH_AT_RUN_TIME allocmatch_storage_used(__builtin_addressof(variable), sizeof variable);
    return variable;
}

} // namespace allocmatch_probe
