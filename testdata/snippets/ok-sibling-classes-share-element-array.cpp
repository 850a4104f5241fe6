// Each subclass releases the base's elements in its own way, and gets only its own kind.
struct Slots {
    char **items = new char *[8]();
    int count = 0;
    bool owns = true;
    void add(char *item) { items[count++] = item; }
    virtual void clear() {
        for (int i = 0; i < count; i++)
            delete items[i];
    }
    virtual ~Slots() { delete[] items; }
};

struct TextSlots : Slots {
    void clear() override {
        for (int i = 0; i < count; i++)
            delete[] items[i];
    }
};

struct Writer {
    TextSlots *names;
    void remember(int length) { names->add(new char[length]); }
};
