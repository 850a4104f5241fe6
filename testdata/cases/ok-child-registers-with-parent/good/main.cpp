// A constructor hands the new object to its parent, so the caller may drop the pointer.
#include "widget.h"

struct Button : Widget { using Widget::Widget; };

int main() {
    Widget window;
    new Button(new Widget(&window));
    new Button(&window);
}
