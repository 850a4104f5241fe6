// The flag guards every round of the loop, not only the first.
struct Names {
    char **items;
    int count;
    bool owns;
    Names(char **room, bool adopts) : items(room), count(0), owns(adopts) {}
    void add(char *item) { items[count++] = item; }
    ~Names() {
        if (owns) {
            for (int i = 0; i < count; i++)
                delete[] items[i];
        }
    }
};

static char first_name[] = "first";

struct Settings {
    Names *known;
    void declare() { known->add(first_name); }
};
