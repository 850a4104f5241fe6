/* Building a FamilyTable. The rest of the program only looks things up in it, through families.h. */
#pragma once

#include "project/families.h"
#include "support/json_reader.h"

/* The top-level keys that family_table_read understands. */
#define FAMILY_TABLE_KEYS "families", "functions", "owners", "deleters", "self_owned"

/* A table that holds rules/families/. */
FamilyTable *family_table_new(void);
void family_table_free(FamilyTable *table);

/* Adds what the user's file says, which overrides the built-in entry of the same name. */
void family_table_read(FamilyTable *table, JsonReader *reader, const cJSON *document);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FamilyTable, family_table_free)
