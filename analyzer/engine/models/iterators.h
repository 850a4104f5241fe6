/* Iterators, the fixed sequences (std::array and std::initializer_list), and the algorithms that move or visit
 * elements. An iterator is a pointer to its element. */
#pragma once

#include "engine/models/model.h"

bool iterators_model(Model *model);
