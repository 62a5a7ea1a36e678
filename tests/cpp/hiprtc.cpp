// Compiles standard input at run time, with the headers in the folder that is the argument.
#include <hip/hiprtc.h>

#include <iostream>
#include <iterator>
#include <string>

int main(int, char** arguments) {
    const std::string source(std::istreambuf_iterator<char>(std::cin), {}), include = std::string("-I") + arguments[1];
    const char* options[] = {"--offload-arch=gfx942", "-std=c++17", include.c_str()};
    hiprtcProgram program;
    if (hiprtcCreateProgram(&program, source.c_str(), "kernel.hip", 0, nullptr, nullptr)) return 2;
    const bool failed = hiprtcCompileProgram(program, 3, options);
    size_t size = 0;
    (failed ? hiprtcGetProgramLogSize : hiprtcGetCodeSize)(program, &size);
    std::string result(size, '\0');
    (failed ? hiprtcGetProgramLog : hiprtcGetCode)(program, result.data());
    (failed ? std::cerr : std::cout) << result;
    return failed;
}
