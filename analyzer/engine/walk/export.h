/* Turns a finished walk into a summary that outlives it. */
#pragma once

#include "engine/walk/walk.h"

const Summary *export_summary(Walk *walk);
