#pragma once

struct Filter { virtual ~Filter() {} };
struct Biquad : Filter { double taps[5] = {}; };
class Slot {
public:
    Slot();
    ~Slot() { filter_->~Filter(); }
private:
    Filter *filter_;
    alignas(Biquad) char room_[sizeof(Filter)];
};
