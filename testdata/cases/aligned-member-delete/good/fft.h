#pragma once

class Fft {
public:
    explicit Fft(unsigned size);
    ~Fft();
private:
    float *twiddles_ = nullptr;
};
