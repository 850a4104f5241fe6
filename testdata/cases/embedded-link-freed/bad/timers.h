#pragma once

struct link { struct link *next; };
struct timer { long deadline; struct link link; };
void timers_add(long deadline);
void timers_clear(void);
