/* The faults that the walk and the cells suspect, and the evidence that decides which of them are reported. */
#pragma once

#include "engine/facts.h"
#include "rules/rule.h"

/* A release reached by a pointer. */
struct Encounter {
    const Program *program;
    const Pointee *pointee;
    const Release *release;
};

/* What must also hold, once the whole program has been seen, for a suspect to be a finding. */
typedef enum {
    PROVISO_NONE,
    PROVISO_SITE_NEVER_FITS, /* a guard that could not be decided may be what keeps this pointer away */
    PROVISO_ENDS_NEVER_FIT,  /* the same, and an owner's flag may say that the block is released elsewhere */
    PROVISO_NEVER_CALLED,    /* the callers know more, and judge it again */
    PROVISO_NEVER_DESTROYED, /* unseen code got the object, and may have called a destructor that the program has */
} Proviso;

/* How the life of a placed object was cut short, or what is wrong with its storage or with an operator. */
typedef enum {
    CAUSE_NONE,
    CAUSE_RELEASED,
    CAUSE_REUSED,
    CAUSE_SCOPE_ENDS,
    CAUSE_OWNER_ENDS,
    CAUSE_OVER_LIVE_OBJECT,
    CAUSE_TOO_SMALL,
    CAUSE_UNDER_ALIGNED,
    CAUSE_RETURNS_NULL,
    CAUSE_RETURNS_UNCHECKED,
    CAUSE_INLINE,
    CAUSE_CONSTRUCTOR_THROWS,
    CAUSE_EXCEPTION,
    CAUSE_FAILED_REALLOCATION,
} Cause;

struct Fault {
    const Rule *rule;
    const Program *program;
    const Pointee *pointee; /* its storage is NULL if only the object is known */
    const Release *release; /* or NULL */
    const Site *end;        /* the release, destructor call, reuse or exit */
    const Release *earlier_release;
    const Site *earlier;      /* the first of two releases or destructor calls */
    Type *type;               /* the one that is destroyed twice */
    const Function *function; /* the operator at fault */
    const Trail *travels;     /* of the pointer */
    const Trail *calls, *earlier_calls;
    const Function *entry; /* NULL if the ends meet through a cell */
    Cause cause;
    Proviso proviso;
};

/* A release of an object of some class. */
typedef struct {
    const Release *release;
    const Type *type;
    bool is_of_this;
} Deletion;

typedef struct {
    const Program *program;
    GArray *suspects;           /* Fault */
    GHashTable *fitting;        /* the Spots of releases and allocations that have a fitting partner */
    GPtrArray *destroyed_types; /* explicitly or by delete */
    GHashTable *handed_over;    /* Storage -> the Release that an owner has promised it */
    GHashTable *destroyed;      /* the destroyed types, as a set */
    GArray *deletions;          /* Deletion */
    GPtrArray *instances;       /* a Pointee for each class and form that a new expression makes */
    GHashTable *noted;          /* what those two hold */
} Faults;

Faults *faults_new(const Program *program);
void faults_free(Faults *faults);

/* The first rule that the pair breaks, or NULL. */
const Rule *faults_judge(const Program *program, const Pointee *pointee, const Release *release);
void faults_add(Faults *faults, Fault fault);

void faults_note_fit(Faults *faults, const Pointee *pointee, const Release *release);
bool faults_site_fits(const Faults *faults, const Site *site);
void faults_note_destroyed(Faults *faults, Type *type);
void faults_note_deletion(Faults *faults, Deletion deletion);
void faults_note_instance(Faults *faults, const Pointee *pointee);
bool faults_ever_destroyed(const Faults *faults, const Type *type);

bool faults_proviso_holds(const Faults *faults, const Fault *fault);
