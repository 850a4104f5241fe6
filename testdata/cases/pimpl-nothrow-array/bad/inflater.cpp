// A private implementation keeps a nothrow array in a scalar unique_ptr.
#include "inflater.h"
#include <memory>
#include <new>

struct Inflater::State {
    std::unique_ptr<unsigned char> window;
};
Inflater::Inflater() : state_(new State) {}
Inflater::~Inflater() = default;
bool Inflater::reserve(unsigned size) {
    state_->window.reset(new (std::nothrow) unsigned char[size]); // expect: array-mismatch
    return state_->window != nullptr;
}
