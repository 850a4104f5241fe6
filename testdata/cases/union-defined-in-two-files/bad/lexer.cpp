// As in a generated parser, each file has its own copy of the union.
union Value {
    char *text;
    long number;
};

extern Value value;

void read_word() { value.text = new char[8](); }
