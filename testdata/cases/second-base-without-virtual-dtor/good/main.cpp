// Corrected form of: an object with two bases is deleted through the one that lacks a virtual destructor.

struct Drawable { virtual ~Drawable() {} };
struct Timer {
    virtual ~Timer() {}
    virtual void tick() = 0;
};
struct Spinner : Drawable, Timer { void tick() override {} };

static void run_once(Timer *timer) {
    timer->tick();
    delete timer;
}

int main() { run_once(new Spinner); }
