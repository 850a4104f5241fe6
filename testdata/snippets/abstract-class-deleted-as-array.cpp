// No pointer is known to reach the release, but every object of the class is a single one.
struct Stream {
    virtual ~Stream() = default;
    virtual int read() = 0;
};

struct Zeroes : Stream {
    int read() override { return 0; }
};

void register_stream(Stream *stream);
Stream *find_stream(int number);

void open_zeroes() { register_stream(new Zeroes); }
void close_stream(int number) { delete[] find_stream(number); } // expect: array-mismatch
