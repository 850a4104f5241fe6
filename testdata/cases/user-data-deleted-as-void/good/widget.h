#pragma once
#include <string>

struct Label { std::string text; };
struct Widget { void *user_data; };
void attach_label(Widget &widget, const char *text);
void detach_label(Widget &widget);
