#pragma once

class Clip {
public:
    explicit Clip(int frames);
    Clip &operator=(Clip &&o) noexcept;
    ~Clip();

private:
    float *data_;
};
