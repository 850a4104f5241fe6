#include <string>

struct Hook {
    Hook *next = nullptr;
};

struct Timer : Hook {
    std::string label;
    long due = 0;
};

template <class T> class Chain {
public:
    void push(T *t) {
        t->next = head_;
        head_ = t;
    }

    ~Chain() {
        while (Hook *h = head_) {
            head_ = h->next;
            delete static_cast<T *>(h);
        }
    }

private:
    Hook *head_ = nullptr;
};

int main() {
    Chain<Timer> timers;
    for (int i = 0; i < 3; ++i)
        timers.push(new Timer);
}
