#include "prop.h"
#include <cstring>
#include <vector>

int main() {
    std::vector<Prop> bag;
    bag.push_back({Prop::Name, strdup("door")});
    bag.push_back({Prop::Curve, new float[8]});
    bag.push_back({Prop::Scale, new float(2)});
    for (Prop &p : bag)
        clear(p);
}
