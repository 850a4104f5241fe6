/* The stored form of the IR. */
#pragma once

#include "ir/ir.h"
#include "support/image.h"

/* For image_write and image_open. An opened unit has no arena: its blob owns it. */
extern const Layout ir_unit_layout;
