// Corrected form of: a delete expression with a comma releases only its first operand.

int main() {
    int *keys = new int[4]();
    int *values = new int[4]();
    const int sum = keys[0] + values[0];
    delete[] keys, delete[] values;
    return sum;
}
