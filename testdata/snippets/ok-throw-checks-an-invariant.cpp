// The callee throws only if its caller misuses it, which this one does not.
#include <stdexcept>

class Cursor {
public:
    bool has_more() const { return at_ < size_; }
    int next() {
        if (!has_more())
            throw std::logic_error("past the end");
        return values_[at_++];
    }

private:
    const int *values_;
    int at_, size_;
};

int count_items(const Cursor &cursor);

int total(Cursor &cursor) {
    int *sum = new int(0);
    for (int left = count_items(cursor); left > 0; left--)
        *sum += cursor.next();
    int result = *sum;
    delete sum;
    return result;
}
