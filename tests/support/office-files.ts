import { Document, Packer, Paragraph } from 'docx';
import { PDFDocument, PDFHexString } from 'pdf-lib';
import writeWorkbook from 'write-excel-file/node';

/** A page with no text holds only a drawing, as a scan does. */
export async function pdfOf(pages, { encrypted = false } = {}) {
  const pdf = await PDFDocument.create();
  for (const text of pages) {
    if (text) pdf.addPage().drawText(text, { x: 40, y: 700, size: 12 });
    else pdf.addPage().drawRectangle({ x: 40, y: 40, width: 400, height: 600 });
  }
  if (encrypted) {
    const digest = PDFHexString.of('ab'.repeat(32));
    const Encrypt = pdf.context.obj({ Filter: 'Standard', V: 1, R: 2, P: -4, O: digest, U: digest });
    Object.assign(pdf.context.trailerInfo, { Encrypt, ID: pdf.context.obj([digest, digest]) });
  }
  return Buffer.from(await pdf.save({ useObjectStreams: false }));
}

export function docxOf(paragraphs) {
  return Packer.toBuffer(new Document({ sections: [{ children: paragraphs.map((text) => new Paragraph(text)) }] }));
}

export function workbookOf(sheets) {
  const named = Object.entries(sheets).map(([sheet, data]) => ({ sheet, data, dateFormat: 'yyyy-mm-dd' }));
  return writeWorkbook(named).toBuffer();
}
