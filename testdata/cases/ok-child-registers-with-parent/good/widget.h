#pragma once

class Widget {
public:
    explicit Widget(Widget *parent = nullptr);
    virtual ~Widget();
private:
    Widget *first_child_ = nullptr, *sibling_ = nullptr;
};
