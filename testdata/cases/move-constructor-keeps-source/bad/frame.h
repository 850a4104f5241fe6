#pragma once

class Frame {
public:
    Frame();
    Frame(Frame &&other) noexcept;
    ~Frame();
private:
    void *data_;
};
