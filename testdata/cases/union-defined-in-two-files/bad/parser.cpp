union Value {
    char *text;
    long number;
};

Value value;
void read_word();

void reduce() {
    delete value.text; // expect: array-mismatch
}

int main() {
    void (*volatile steps[])() = {read_word, reduce};
    for (int i = 0; i < 2; i++)
        steps[i]();
}
