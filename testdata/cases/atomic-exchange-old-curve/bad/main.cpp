#include <atomic>

class Equalizer {
public:
    void publish(int bands) {
        float *next = new float[bands]();
        float *old = curve_.exchange(next);
        delete old; // expect: array-mismatch
    }

    float gain(int band) const {
        return curve_.load()[band];
    }

    ~Equalizer() {
        delete[] curve_.load();
    }

private:
    std::atomic<float *> curve_{nullptr};
};

int main() {
    Equalizer eq;
    eq.publish(10);
    eq.publish(31);
    return eq.gain(3) != 0;
}
