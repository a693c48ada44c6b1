// The card: what some results say, in one picture that needs no glossary.
#pragma once

#include "app/gui/views/picture.h"

namespace threadlat::gui {

Picture card_of(const Shown& shown);

/// The two kinds that card_of chooses between, besides machines side by side.
Picture run_card(const std::shared_ptr<const Document>& document);
Picture comparison_card(const Shown& two, const Card& card);

} // namespace threadlat::gui
