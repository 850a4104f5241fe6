#pragma once
#include <list>

struct Listener {
    virtual ~Listener() = default;
    virtual void notify(int event) = 0;
};
class Bus {
public:
    void adopt(Listener *listener) { listeners_.push_back(listener); }
    ~Bus();
private:
    std::list<Listener *> listeners_;
};
void add_logger(Bus &bus);
