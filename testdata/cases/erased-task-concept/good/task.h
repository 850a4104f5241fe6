#pragma once

class Task {
    struct Concept {
        virtual int run() = 0;

        virtual ~Concept() {}
    };

    template <class F> struct Model : Concept {
        F f;

        explicit Model(F g) : f(g) {}

        int run() override {
            return f();
        }
    };

    Concept *self_;

public:
    template <class F> explicit Task(F f) : self_(new Model<F>(f)) {}

    ~Task() {
        delete self_;
    }

    int operator()() {
        return self_->run();
    }
};
