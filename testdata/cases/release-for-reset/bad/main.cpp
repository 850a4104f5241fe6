// unique_ptr::release is called where reset was meant.
#include <memory>

struct Socket { int descriptor = -1; };

int main() {
    std::unique_ptr<Socket> socket(new Socket); // expect: leak
    socket.release();
}
