/* std::allocator, std::allocator_traits, and the functions that construct and destroy in raw storage. */
#pragma once

#include "engine/models/model.h"

bool allocators_model(Model *model);
