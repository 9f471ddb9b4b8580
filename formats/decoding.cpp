#include "formats/decoding.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <memory>

namespace muster {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  std::string_view mark;
  const char* name;
};

// The first mark begins with the third.
constexpr std::array<Encoding, 4> kWideEncodings = {{{"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                                     {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                                     {"\xFF\xFE", "UTF-16LE"},
                                                     {"\xFE\xFF", "UTF-16BE"}}};

std::string narrowed(std::string wide, const Encoding& encoding, const Origin& file) {
  char* from = wide.data() + encoding.mark.size();
  std::size_t unread = wide.size() - encoding.mark.size();
  std::string text;
  std::array<char, 1 << 14> chunk{};
  iconv_t converter = iconv_open("UTF-8", encoding.name);
  for (std::size_t room = 0; unread > 0 && room < chunk.size();) {
    char* to = chunk.data();
    room = chunk.size();
    iconv(converter, &from, &unread, &to, &room);
    text.append(chunk.data(), to);
  }
  iconv_close(converter);
  if (unread == 0) return text;
  throw InputError(file.at_line(1 + static_cast<int>(std::ranges::count(text, '\n'))),
                   fmt::format("this is not {}, which the file begins as", encoding.name),
                   "save it again as UTF-8");
}

}  // namespace

// A frame of data, or one of the sixteen kinds that are to be skipped.
bool is_zstd(std::string_view bytes) {
  return bytes.starts_with("\x28\xB5\x2F\xFD") ||
         (bytes.size() > 4 && (bytes[0] & 0xF0) == 0x50 && bytes.substr(1, 3) == "\x2A\x4D\x18");
}

std::string unpack_zstd(std::string_view packed, std::size_t most, const Origin& file) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                        ZSTD_freeDCtx);
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  std::string chunk(ZSTD_DStreamOutSize(), '\0');
  std::string bytes;
  while (bytes.size() <= most) {
    ZSTD_outBuffer output{chunk.data(), chunk.size(), 0};
    const std::size_t awaited = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(awaited) != 0) {
      throw InputError(file,
                       fmt::format("its zstd data is damaged ({})", ZSTD_getErrorName(awaited)),
                       "pack it again");
    }
    bytes.append(chunk, 0, output.pos);
    if (input.pos < input.size) continue;
    if (awaited == 0) break;
    if (output.pos < output.size)
      throw InputError(file, "its zstd data is cut short", "copy it again once it is complete");
  }
  return bytes;
}

std::string to_utf8(std::string bytes, const Origin& file) {
  for (const Encoding& encoding : kWideEncodings) {
    if (bytes.starts_with(encoding.mark)) return narrowed(std::move(bytes), encoding, file);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

}  // namespace muster
