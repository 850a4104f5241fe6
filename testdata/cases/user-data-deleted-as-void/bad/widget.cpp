// A widget's user data is deleted as void *, so the label's destructor never runs.
#include "widget.h"

void attach_label(Widget &widget, const char *text) { widget.user_data = new Label{text}; }
void detach_label(Widget &widget) {
    delete widget.user_data; // expect: type-mismatch
    widget.user_data = nullptr;
}
