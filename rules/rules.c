/* The table of rules. */
#include "rules/rule.h"

#include <string.h>

const Rule *const all_rules[] = {
    &rule_placement_delete,
    &rule_non_heap_free,
    &rule_operator_pair,
    &rule_family_mismatch,
    &rule_operator_mismatch,
    &rule_array_mismatch,
    &rule_type_mismatch,
    &rule_offset_free,
    &rule_placement_no_destructor,
    &rule_placement_storage,
    &rule_double_destroy,
    &rule_double_free,
    &rule_leak,
    &rule_operator_contract,
};

const size_t rule_count = sizeof all_rules / sizeof all_rules[0];

const Rule *rule_find(const char *id) {
    for (size_t i = 0; i < rule_count; i++)
        if (strcmp(all_rules[i]->id, id) == 0)
            return all_rules[i];
    return NULL;
}
