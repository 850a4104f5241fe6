// An object with two bases is deleted through the one that lacks a virtual destructor.

struct Drawable { virtual ~Drawable() {} };
struct Timer {
    virtual void tick() = 0;
};
struct Spinner : Drawable, Timer { void tick() override {} };

static void run_once(Timer *timer) {
    timer->tick();
    delete timer; // expect: type-mismatch
}

int main() { run_once(new Spinner); }
