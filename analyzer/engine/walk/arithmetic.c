#include "engine/walk/arithmetic.h"

enum { MOST_PARTS = 5, DEEPEST_TERM = 12 };

typedef struct {
    Term *term;
    int64_t factor;
} Part;

typedef struct {
    Part parts[2 * MOST_PARTS];
    int count;
} Linear;

static int64_t times(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static void add_part(Linear *linear, Term *term, int64_t factor) {
    if (!term || factor == 0)
        return;
    if (term_is(term, TERM_SUM)) {
        add_part(linear, term->key.left, factor);
        add_part(linear, term->key.right, times(factor, term->key.right_offset));
        return;
    }
    for (int i = 0; i < linear->count; i++) {
        if (linear->parts[i].term != term)
            continue;
        linear->parts[i].factor = (int64_t)((uint64_t)linear->parts[i].factor + (uint64_t)factor);
        if (linear->parts[i].factor == 0)
            memmove(&linear->parts[i], &linear->parts[i + 1], (size_t)(--linear->count - i) * sizeof(Part));
        return;
    }
    linear->parts[linear->count++] = (Part){term, factor};
}

/* The likeliest pointer comes first, since the first part is the root. */
static int rank(Part part) {
    if (part.factor != 1)
        return 3;
    return term_is_concrete(part.term) ? 0 : term_has_hint(part.term, HINT_POINTER) ? 1 : 2;
}

static void sort_parts(Linear *linear) {
    for (int i = 1; i < linear->count; i++) {
        Part part = linear->parts[i];
        int at = i;
        for (; at > 0; at--) {
            Part before = linear->parts[at - 1];
            if (rank(before) < rank(part) || (rank(before) == rank(part) && before.term->id < part.term->id))
                break;
            linear->parts[at] = before;
        }
        linear->parts[at] = part;
    }
}

static Term *build_sum(Terms *terms, Linear *linear, uint64_t instance) {
    sort_parts(linear);
    if (linear->count > MOST_PARTS) {
        linear->parts[1] = (Part){term_opaque(terms, instance, 0, HINT_BLURRED).term, 1};
        linear->count = 2;
    }
    Term *sum = NULL;
    for (int i = 0; i < linear->count; i++) {
        Part part = linear->parts[i];
        if (i == 0 && part.factor == 1)
            sum = part.term;
        else
            sum = term_make(terms,
                            (TermKey){.kind = TERM_SUM, .left = sum, .right = part.term, .right_offset = part.factor});
    }
    return sum;
}

Value value_add(Terms *terms, Value a, Value b, int64_t scale, uint64_t instance) {
    Value sum = value_moved(a, times(b.offset, scale));
    sum.is_stepped = true;
    if (!b.term)
        return sum;
    Linear linear = {.count = 0};
    add_part(&linear, a.term, 1);
    add_part(&linear, b.term, scale);
    sum.term = build_sum(terms, &linear, instance);
    if (value_root(sum) != value_root(a)) {
        bool is_b_the_base = value_root(sum) == value_root(b);
        sum.place = is_b_the_base ? b.place : 0;
        sum.travels = is_b_the_base ? b.travels : NULL;
    }
    return sum;
}

/* Whether `linear + offset`, a difference of two addresses, cannot be zero. */
static bool addresses_differ(const Linear *linear, int64_t offset) {
    const Part *concrete = NULL;
    for (int i = 0; i < linear->count; i++) {
        if (!term_is_concrete(linear->parts[i].term))
            continue;
        if (concrete)
            return true;
        concrete = &linear->parts[i];
    }
    if (!concrete)
        return false;
    const Storage *storage = term_storage(concrete->term);
    bool is_fresh = storage && (storage->kind == STORAGE_HEAP || storage->kind == STORAGE_STACK);
    for (int i = 0; i < linear->count; i++)
        if (linear->parts[i].factor == times(concrete->factor, -1))
            return is_fresh && linear->parts[i].term->is_outer;
    return !storage || !(storage->flags & STORAGE_MAY_BE_NULL) || offset != 0 || linear->count > 1;
}

static bool holds(int64_t a, Relation relation, int64_t b) {
    return (relation < RELATION_LESS ? a == b : a < b) != (relation & 1U);
}

static Value make_test(Terms *terms, Term *term, Relation relation, int64_t bound) {
    if (!term_is(term, TERM_TEST))
        return value_of(
            term_make(terms, (TermKey){.kind = TERM_TEST, .variant = relation, .left = term, .right_offset = bound}));
    bool if_false = holds(0, relation, bound), if_true = holds(1, relation, bound);
    if (if_false == if_true)
        return value_constant(if_true);
    return make_test(terms, term->key.left, term->key.variant ^ (if_true ? 0U : 1U), term->key.right_offset);
}

/* Divides out the common factor, so that `p + i * 8 == p + n * 8` is `i == n`, and makes the oldest part positive. */
static int64_t common_factor(const Linear *linear) {
    const Part *oldest = &linear->parts[0];
    int64_t smallest = INT64_MAX;
    for (int i = 0; i < linear->count; i++) {
        int64_t factor = linear->parts[i].factor;
        oldest = linear->parts[i].term->id < oldest->term->id ? &linear->parts[i] : oldest;
        smallest = MIN(smallest, factor == INT64_MIN ? 1 : ABS(factor));
    }
    for (int i = 0; i < linear->count; i++)
        smallest = linear->parts[i].factor % smallest ? 1 : smallest;
    return oldest->factor < 0 ? -smallest : smallest;
}

Value value_relate(Terms *terms, Value a, Relation relation, Value b, uint64_t instance) {
    Linear linear = {.count = 0};
    add_part(&linear, a.term, 1);
    add_part(&linear, b.term, -1);
    if (linear.count == 0)
        return value_constant(holds(a.offset, relation, b.offset));
    int64_t bound = 0;
    if (__builtin_sub_overflow(b.offset, a.offset, &bound) || bound == INT64_MIN || bound == INT64_MAX)
        return term_bounded(terms, instance, 0, 1, HINT_HARMLESS);
    bool is_equality = relation < RELATION_LESS;
    int64_t factor = common_factor(&linear);
    if (is_equality && (addresses_differ(&linear, bound) || bound % factor != 0))
        return value_constant(relation == RELATION_NOT_EQUAL);
    for (int i = 0; i < linear.count; i++)
        linear.parts[i].factor = linear.parts[i].factor == INT64_MIN ? 1 : linear.parts[i].factor / factor;
    if (!is_equality) {
        /* x * f < b is x < ceil(b / f); with a negative f, it is x >= 1 - ceil(b / -f). */
        int64_t ceiling = bound / ABS(factor) + (bound % ABS(factor) > 0);
        return make_test(terms, build_sum(terms, &linear, instance), relation ^ (factor < 0),
                         factor < 0 ? bound_add(-ceiling, 1) : ceiling);
    }
    return make_test(terms, build_sum(terms, &linear, instance), relation, bound / factor);
}

static bool fold(IrOperator operation, int64_t a, int64_t b, int64_t *result) {
    bool divides = b != 0 && !(a == INT64_MIN && b == -1);
    bool shifts = b >= 0 && b < 64;
    switch (operation) {
    case IR_DIVIDE:
        *result = divides ? a / b : 0;
        return divides && a >= 0; /* a negative one may be a large unsigned one */
    case IR_REMAINDER:
        *result = divides ? a % b : 0;
        return divides && a >= 0;
    case IR_AND:
        *result = (int64_t)((uint64_t)a & (uint64_t)b);
        return true;
    case IR_OR:
        *result = (int64_t)((uint64_t)a | (uint64_t)b);
        return true;
    case IR_XOR:
        *result = (int64_t)((uint64_t)a ^ (uint64_t)b);
        return true;
    case IR_SHIFT_LEFT:
        *result = shifts ? (int64_t)((uint64_t)a << (uint64_t)b) : 0;
        return shifts;
    case IR_SHIFT_RIGHT:
        *result = shifts ? (int64_t)((uint64_t)a >> (uint64_t)b) : 0;
        return shifts && a >= 0;
    default:
        return false;
    }
}

static Value make_binary(Terms *terms, TermKey key, Value a, Value b, uint64_t instance) {
    if (MAX(a.term ? a.term->depth : 0, b.term ? b.term->depth : 0) >= DEEPEST_TERM)
        return term_opaque(terms, instance, 0, HINT_BLURRED);
    key.kind = TERM_BINARY;
    key.left = a.term;
    key.left_offset = a.offset;
    key.right = b.term;
    key.right_offset = b.offset;
    return value_of(term_make(terms, key));
}

/* An exact division, as of a difference of pointers by their stride. */
static bool divide_exactly(Terms *terms, Value *value, int64_t divisor, uint64_t instance) {
    Linear linear = {.count = 0};
    add_part(&linear, value->term, 1);
    if (divisor <= 0 || value->offset % divisor != 0)
        return false;
    for (int i = 0; i < linear.count; i++) {
        if (linear.parts[i].factor % divisor != 0)
            return false;
        linear.parts[i].factor /= divisor;
    }
    *value = (Value){.term = build_sum(terms, &linear, instance), .offset = value->offset / divisor};
    return true;
}

Value value_compute(Terms *terms, IrOperator operation, Value a, Value b, uint64_t instance) {
    switch (operation) {
    case IR_ADD:
    case IR_SUBTRACT:
        return value_add(terms, a, b, operation == IR_ADD ? 1 : -1, instance);
    case IR_EQUAL:
    case IR_NOT_EQUAL:
        return value_relate(terms, a, operation == IR_EQUAL ? RELATION_EQUAL : RELATION_NOT_EQUAL, b, instance);
    case IR_LESS:
        return value_relate(terms, a, RELATION_LESS, b, instance);
    case IR_LESS_EQUAL:
        return value_relate(terms, b, RELATION_AT_LEAST, a, instance);
    case IR_MULTIPLY:
        if (!a.term || !b.term)
            return value_add(terms, value_constant(0), a.term ? a : b, a.term ? b.offset : a.offset, instance);
        break;
    case IR_DIVIDE:
        if (!b.term && divide_exactly(terms, &a, b.offset, instance))
            return a;
        break;
    default:
        break;
    }
    int64_t result = 0;
    if (!a.term && !b.term && fold(operation, a.offset, b.offset, &result))
        return (Value){.offset = result, .is_stepped = true};
    return make_binary(terms, (TermKey){.variant = operation}, a, b, instance);
}

Value value_pure_call(Terms *terms, const Function *function, Value a, Value b, uint64_t instance) {
    bool measures_literal = term_is_in(a.term, STORAGE_LITERAL) && strcmp(function->ir->name, "strlen") == 0;
    if (measures_literal && a.term->key.left_offset > a.offset)
        return value_constant(a.term->key.left_offset - a.offset - 1);
    return make_binary(terms, (TermKey){.subject = function}, a, b, instance);
}

static bool is_infinite(int64_t bound) {
    return bound == INT64_MIN || bound == INT64_MAX;
}

int64_t bound_add(int64_t bound, int64_t other) {
    int64_t sum = 0;
    if (is_infinite(bound) || is_infinite(other))
        return is_infinite(bound) ? bound : other;
    return __builtin_add_overflow(bound, other, &sum) ? (other < 0 ? INT64_MIN : INT64_MAX) : sum;
}

int64_t bound_scale(int64_t bound, int64_t scale) {
    int64_t product = 0;
    if (is_infinite(bound) || __builtin_mul_overflow(bound, scale, &product))
        return (bound < 0) != (scale < 0) ? INT64_MIN : INT64_MAX;
    return product;
}
