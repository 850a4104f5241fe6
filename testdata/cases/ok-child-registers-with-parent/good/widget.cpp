#include "widget.h"
#include <utility>

Widget::Widget(Widget *parent) { if (parent) sibling_ = std::exchange(parent->first_child_, this); }
Widget::~Widget() { while (first_child_) delete std::exchange(first_child_, first_child_->sibling_); }
