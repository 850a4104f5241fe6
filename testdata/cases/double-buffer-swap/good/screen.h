#pragma once

class Screen {
public:
    explicit Screen(int cells) : front_(nullptr), back_(new short[cells]), cells_(cells) {}
    void flip();
    ~Screen();
private:
    short *front_, *back_;
    int cells_;
};
