#pragma once

int print_joined(const char *a, const char *b);
