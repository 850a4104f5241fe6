// Corrected form of: a lock guard is destroyed by hand to unlock early, and again at the end of its scope.

static int depth;
struct Guard {
    Guard() { ++depth; }
    ~Guard() { --depth; }
};

int main() {
    { Guard guard; }
    return depth;
}
