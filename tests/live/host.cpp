// Shows host memory through the C++ client. The argument names what it does.
#include <texelbench.h>

#include <numeric>

namespace {

struct Rgb {
    unsigned char x, y, z;
};

int showLayouts()
{
    std::vector<float> values(24);
    std::iota(values.begin(), values.end(), 0.0F);
    const int height = 4;
    tb::Options options;
    options.axes = "chw";
    options.step = 7;
    options.range = {0.5, 2};
    const std::array<Rgb, 2> colors{{{1, 2, 3}, {4, 5, 6}}};
    const std::complex<double> wave(1, -2);
    const std::array<std::uint16_t, 1> one{0x3f80};
    const bool areShown = tb::show(values.data(), {height, values.size() / height}, "plain") &&
                          tb::show(values.data(), tb::pitched({4, 5}, 24), "pitched") &&
                          tb::show(values.data(), tb::pitched({2, 3, 3}, 48), "channels") &&
                          tb::show(values.data(), tb::strided({6, 4}, {1, 6}), "transposed") &&
                          tb::show(&values[23], tb::strided({2, 3}, {0, -2}), "reversed") &&
                          tb::show(values.data(), std::vector<int>{2, 3, 4}, "named", nullptr, options) &&
                          tb::show(colors.data(), {1, 2}, "colors") && tb::show(&wave, {}, "wave") &&
                          tb::show({one.data(), tb::Type::BF16}, {1}, "bf16");
    const bool areRefused = !tb::show(values.data(), tb::pitched({4, 5}, 5), "narrow") &&
                            !tb::show(static_cast<float*>(nullptr), {4}, "null") &&
                            !tb::show(values.data(), {-1}, "negative") && !tb::edit(colors.data(), {2}, "constant") &&
                            !tb::edit(values.data(), tb::strided({2, 3}, {0, 1}), "expanded");
    if (fork() == 0)
        _exit(tb::show(values.data(), {2}, "child") ? 0 : 1);
    int status = 1;
    wait(&status);
    return areShown && areRefused && status == 0 ? 0 : 1;
}

int showSteps()
{
    std::vector<int> values(1 << 20);
    for (int step = 0; step < 1000; ++step) {
        std::fill(values.begin(), values.end(), step);
        tb::show(values.data(), {1024, 1024}, "steps");
    }
    std::printf("%zu\n", tb::dropped());
    return 0;
}

int editColumns()
{
    std::array<float, 6> values{1, 2, NAN, 4, 5, 6};
    const bool isEdited = tb::edit(values.data(), tb::strided({3}, {2}), "columns");
    std::printf("%d", isEdited ? 1 : 0);
    for (const float value : values)
        std::printf(" %g", static_cast<double>(value));
    std::printf("\n");
    return 0;
}

} // namespace

int main(int argc, char** argv)
{
    const std::string_view what = argc > 1 ? argv[1] : "";
    if (what == "steps")
        return showSteps();
    return what == "edit" ? editColumns() : showLayouts();
}
