// Each element of a new[] array is destroyed by hand before delete[] destroys them all.
#include <string>

int main() {
    std::string *names = new std::string[3];
    names[0].assign(64, 'n');
    for (int i = 0; i < 3; ++i) names[i].~basic_string(); // expect: double-destroy
    delete[] names;
}
